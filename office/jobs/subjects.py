from office.jobs.models import Job
from office.registry.text import exempt

exempt(Job, "kind", "language", "state", reason="names, counts and messages of Classeur’s own")
