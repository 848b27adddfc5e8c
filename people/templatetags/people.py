from django import template

from people.phones import readable_phone

register = template.Library()
register.filter("phone", readable_phone)
