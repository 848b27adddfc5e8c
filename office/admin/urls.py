from django.urls import path

from office.admin import agents, slow_pages, task_page, tasks
from office.models import Agent, Task

urlpatterns = [
    path("jobs/<uuid:id>/answer/", slow_pages.Answer.as_view(), name="job_answer"),
    path("tasks/", tasks.TaskAdmin.as_view(Task), name="tasks"),
    path("tasks/new/", tasks.NewTaskPage.as_view(), name="task_new"),
    path("tasks/<int:id>/", task_page.TaskPage.as_view(), name="task"),
    path("tasks/<int:id>/answer/", task_page.AnswerPage.as_view(), name="task_answer"),
    path("tasks/<int:id>/schedule/", task_page.SchedulePage.as_view(), name="task_schedule"),
    path("tasks/<int:id>/release/", tasks.ReleaseTask.as_view(), name="task_release"),
    path("agents/", agents.AgentAdmin.as_view(Agent), name="agents"),
    path("agents/new/", agents.AddAgent.as_view(), name="agent_add"),
    path("agents/<int:pk>/", agents.ChangeAgent.as_view(), name="agent"),
    path("agents/<int:pk>/token/", agents.RotateToken.as_view(), name="agent_token"),
    path("agents/<int:pk>/pause/", agents.SetStatus.as_view(status=Agent.Status.PAUSED), name="agent_pause"),
    path(
        "agents/<int:pk>/resume/", agents.SetStatus.as_view(status=Agent.Status.ACTIVE), name="agent_resume"
    ),
    path(
        "agents/<int:pk>/revoke/", agents.SetStatus.as_view(status=Agent.Status.REVOKED), name="agent_revoke"
    ),
]
