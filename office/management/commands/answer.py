from argparse import ArgumentParser
from typing import Any

from django.core.management import CommandError
from django.utils.translation import gettext as _

from office.addresses import absolute_url
from office.commands import ClasseurCommand, one_line
from office.questions import answer_question, questions_of, waiting_tasks
from office.screening import contact_warnings


class Command(ClasseurCommand):
    help = "Answers an agent's question. With no ID, lists those that are waiting."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("id", nargs="?", metavar="ID", help="the task's")
        parser.add_argument("words", nargs="*", metavar="TEXT")

    def handle(self, *, id: str | None, words: list[str], **options: Any) -> None:
        if id is None:
            return self.list_waiting()
        if not words:
            raise CommandError(_("Give the task’s ID, then your answer."))
        task = answer_question(actor=self.owner, id=id, answer=" ".join(words))
        self.stdout.write(
            f"{task.id}  {_('Your answer is saved. The agent will find it in its next briefing.')}"
        )
        for warning in contact_warnings(" ".join(words)):
            self.stderr.write(warning["message"])
        return None

    def list_waiting(self) -> None:
        questions = questions_of(list(waiting_tasks()))
        for task, asked in questions:
            choices, url = " | ".join(asked.details["choices"]), absolute_url(task.get_absolute_url())
            columns = [str(task.id), asked.actor.name, asked.note, choices, url]
            self.stdout.write("  ".join(one_line(column) for column in columns if column))
        if not questions:
            self.stdout.write(_("No question is waiting."))
