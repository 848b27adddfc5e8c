# Put DOMAIN=classeur.example.com in a file named .env, then: docker compose up --detach
# The set-up link is then in: docker compose logs classeur
services:
  classeur:
    build: .
    restart: unless-stopped
    environment:
      CLASSEUR_URL: https://${DOMAIN:?Set DOMAIN in .env to a host name that points to this machine}
      # Optional, from .env too.
      CLASSEUR_MAIL_URL:
      CLASSEUR_MAIL_FROM:
      CLASSEUR_RATE_LIMIT:
      CLASSEUR_STALL_SECONDS:
      DATABASE_URL:
    # Longer than the ten seconds that a worker has to finish its requests.
    stop_grace_period: 15s
    volumes:
      - data:/data

  # Gets and renews the certificate.
  caddy:
    image: caddy:2
    restart: unless-stopped
    environment:
      DOMAIN:
      UPSTREAM: classeur:8000
    ports:
      - "80:80"
      - "443:443"
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data
    depends_on:
      - classeur

volumes:
  data:
  certificates:
