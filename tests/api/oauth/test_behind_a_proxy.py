import httpx2

PUBLIC = "https://classeur.example.com"


def test_discovery_names_the_public_address_whatever_host_the_proxy_sends(installation):
    installation.environment["CLASSEUR_URL"] = PUBLIC
    server = installation.serve("--workers", "1")
    headers = {"X-Forwarded-Proto": "https"}
    with httpx2.Client(base_url=server.url, headers=headers, timeout=60, trust_env=False) as proxy:
        assert f'"{PUBLIC}/.well-known/' in proxy.post("/mcp").headers["WWW-Authenticate"]
        resource = proxy.get("/.well-known/oauth-protected-resource/mcp").json()
        assert (resource["resource"], resource["authorization_servers"]) == (f"{PUBLIC}/mcp", [PUBLIC])
        described = proxy.get("/.well-known/oauth-authorization-server").json()
        assert (described["issuer"], described["token_endpoint"]) == (PUBLIC, f"{PUBLIC}/oauth/token")
