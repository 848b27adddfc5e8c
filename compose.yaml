# DOMAIN=classeur.example.com docker compose up --detach
# The set-up link is then in: docker compose logs classeur
services:
  classeur:
    build: .
    restart: unless-stopped
    environment:
      CLASSEUR_URL: https://${DOMAIN:?Set DOMAIN to a host name that points to this machine}
    volumes:
      - data:/data

  # Gets and renews the certificate.
  caddy:
    image: caddy:2
    restart: unless-stopped
    command: caddy reverse-proxy --from ${DOMAIN} --to classeur:8000
    ports:
      - "80:80"
      - "443:443"
    volumes:
      - certificates:/data
    depends_on:
      - classeur

volumes:
  data:
  certificates:
