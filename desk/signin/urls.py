"""Only the allauth pages that Classeur uses: no sign-up, and no change of address."""

from allauth.account import views as account
from allauth.mfa.webauthn import views as passkeys
from django.urls import include, path
from django.views.generic import RedirectView

from desk.signin import views

urlpatterns = [
    # Hides the admin's own form, which knows neither the second factor nor the throttle.
    path("admin/login/", account.login, name="account_login"),
    path("accounts/logout/", account.logout, name="account_logout"),
    path("accounts/inactive/", account.account_inactive, name="account_inactive"),
    path("accounts/reauthenticate/", account.reauthenticate, name="account_reauthenticate"),
    path("accounts/password/change/", account.password_change, name="account_change_password"),
    path("accounts/password/reset/", views.forgotten_password, name="account_reset_password"),
    path("accounts/password/choose/", views.new_password, name="choose_password"),
    path("accounts/security/", include("allauth.mfa.base.urls")),
    path("accounts/security/app/", include("allauth.mfa.totp.urls")),
    path("accounts/security/recovery-codes/", include("allauth.mfa.recovery_codes.urls")),
    path("accounts/passkeys/", RedirectView.as_view(pattern_name="mfa_index"), name="mfa_list_webauthn"),
    path("accounts/passkeys/add/", passkeys.add_webauthn, name="mfa_add_webauthn"),
    path("accounts/passkeys/<int:pk>/remove/", passkeys.remove_webauthn, name="mfa_remove_webauthn"),
    path("accounts/passkeys/login/", passkeys.login_webauthn, name="mfa_login_webauthn"),
    path("accounts/passkeys/confirm/", passkeys.reauthenticate_webauthn, name="mfa_reauthenticate_webauthn"),
]
