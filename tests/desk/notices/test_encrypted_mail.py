"""Mail to a server of the test's own, whose certificate the test makes."""

import ssl
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

from desk.notices.destinations import add_destination
from desk.signin.links import mail_link
from tests.desk.notices.receivers import SecureMail, mail_server
from tests.desk.notices.steps import deliver_after, propose
from tests.support import OWNER_EMAIL

ACCOUNT = ["notices@example.com", "plain words"]
HERE = x509.IPAddress(ip_address("127.0.0.1"))


@pytest.fixture
def certify(tmp_path, monkeypatch):
    def certify(name=HERE, days_left=1, is_trusted=True):
        """Gives a server's side of TLS."""
        key, subject = ec.generate_private_key(ec.SECP256R1()), x509.Name.from_rfc4514_string("CN=Test")
        ends = datetime.now(UTC) + timedelta(days=days_left)
        certificate = (
            x509.CertificateBuilder(subject, subject, key.public_key(), 1, ends - timedelta(days=2), ends)
            .add_extension(x509.SubjectAlternativeName([name]), critical=False)
            .sign(key, hashes.SHA256())
        )
        public, private = tmp_path / "certificate.pem", tmp_path / "key.pem"
        public.write_bytes(certificate.public_bytes(Encoding.PEM))
        private.write_bytes(key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()))
        monkeypatch.delenv("SSL_CERT_FILE", raising=False)
        if is_trusted:
            monkeypatch.setenv("SSL_CERT_FILE", str(public))
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(public, private)
        return context

    return certify


@pytest.fixture(params=["starttls", "tls"])
def provider(request, settings, certify):
    settings.EMAIL_USE_TLS, settings.EMAIL_USE_SSL = request.param == "starttls", request.param == "tls"
    settings.EMAIL_HOST_USER, settings.EMAIL_HOST_PASSWORD = ACCOUNT
    with mail_server(settings, SecureMail) as server:
        server.encryption, server.context = request.param, certify()
        server.account, server.sign_ins = ACCOUNT, []
        yield server


@pytest.fixture
def send_a_test(owner, owner_client):
    def send_a_test(address=OWNER_EMAIL):
        destination = add_destination(actor=owner, address=address)
        return owner_client.post(f"/admin/notices/{destination.pk}/try/", follow=True).text

    return send_a_test


def test_a_notice_arrives_after_a_sign_in(provider, owner, agent):
    add_destination(actor=owner, address=OWNER_EMAIL)
    propose(agent)
    deliver_after(10)
    [mail] = provider.received
    assert (mail["To"], provider.sign_ins) == (OWNER_EMAIL, [ACCOUNT])
    assert "Create the rule “prices”" in mail.get_content()


@pytest.mark.parametrize(
    "flaw", [{"is_trusted": False}, {"days_left": -1}, {"name": x509.DNSName("mail.example.com")}], ids=str
)
def test_a_doubtful_certificate_is_named_and_gets_no_password(provider, certify, send_a_test, flaw):
    provider.context = certify(**flaw)
    assert "certificate is unknown, expired or made for another name" in send_a_test()
    assert (provider.received, provider.sign_ins) == ([], [])


def test_a_wrong_password_is_named(provider, settings, send_a_test):
    settings.EMAIL_HOST_PASSWORD = "other words"
    assert "refused Classeur’s user name or password" in send_a_test()


def test_a_password_with_an_accent_is_a_failure_and_no_crash(provider, settings, send_a_test, caplog):
    settings.EMAIL_HOST_PASSWORD = "été"
    assert "mail settings don’t suit this mail server" in send_a_test()
    mail_link(email=OWNER_EMAIL)
    assert "Check CLASSEUR_MAIL_URL" in caplog.text


@pytest.mark.parametrize("setting", ["EMAIL_USE_TLS", "EMAIL_USE_SSL"])
def test_nothing_is_sent_in_the_clear_to_a_server_with_no_encryption(mailbox, settings, send_a_test, setting):
    setattr(settings, setting, True)
    assert "mail settings don’t suit this mail server" in send_a_test()
    assert mailbox.received == []


@pytest.mark.parametrize("is_trusted", [True, False])
def test_an_apprise_mail_address_checks_the_certificate_too(provider, certify, send_a_test, is_trusted):
    provider.context = certify(is_trusted=is_trusted)
    mode = "ssl" if provider.encryption == "tls" else "starttls"
    options = f"user=notices%40example.com&pass=plain%20words&from={ACCOUNT[0]}&to={OWNER_EMAIL}&mode={mode}"
    page = send_a_test(f"mailtos://127.0.0.1:{provider.port}?smtp=127.0.0.1&{options}")
    assert ("Test sent" if is_trusted else "certificate is unknown") in page
    assert len(provider.received) == len(provider.sign_ins) == is_trusted
