from office.registry.text import exempt
from office.repeats.models import Sending

exempt(Sending, "key", "sealed_answer", reason="a hash, and a text whose key only the sender’s browser holds")
