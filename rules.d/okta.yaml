# Okta's management API. https://developer.okta.com/docs/api/
version: 1
name: okta
hosts: ["*.okta.com", "*.oktapreview.com", "*.okta-emea.com", "*.okta-gov.com", "*.okta.mil"]
openTls: false
links: _links.next.href

shapes:
  link-noise: ["**._links": [logo, uploadLogo, "*.hints"]]
  # The links that cannot be made from the resource's own id.
  handles: ["**._links": [next.href, accessPolicy.href, profileEnrollment.href, appLinks.href, metadata.href,
    source.href, assignee.href, application.href, authenticator.href, group, acs.href, authorize.href,
    clientRedirectUri.href, qrcode.href, poll.href, member.href]]
  # How the app's tile looks on the dashboard, and the VPN notice that it shows.
  app: [orn, visibility: [autoSubmitToolbar, autoLaunch, appLinks], settings.notifications,
    settings.oauthClient.jwks.keys.n]
  directory: ["**._links", <app>, objectClass, credentials.emails, profile.keys, resourceDisplayName]

rules:
  - id: noise
    match: { path: /api/v1/** }
    drop: <link-noise>
    except: "**.profile"

  # Elsewhere a link may be the only name of a resource, as for the members of a resource set.
  - id: resources
    level: lean
    match: { path: /api/v1/** }
    drop: <link-noise>
    dropNull: "**"

  # The shapes find organisations that have a domain of their own.
  - id: directory
    level: lean
    match:
      path: [/api/v1/users/**, /api/v1/groups/**, /api/v1/apps/**, /api/v1/devices/**, /api/v1/policies/**,
        /api/v1/authenticators/**, /api/v1/authorizationServers/**, /api/v1/idps/**, /api/v1/zones/**,
        /api/v1/trustedOrigins/**, /api/v1/*Hooks/**, /api/v1/features/**, /api/v1/mappings/**, /api/v1/realms/**,
        /api/v1/meta/types/**, /api/v1/logStreams/**, /api/v1/behaviors/**]
      shape:
        - { profile.login: "*", _links.self.href: "*/api/v1/users/*" }
        - { objectClass: "okta:*", _links.users.href: "*" }
        - { signOnMode: "*", _links.users.href: "*" }
    expect: [id, user.id]
    drop: <directory>
    # `?expand=user` asks for the user, and not for the calls that can be made on one.
    dropAlways: [_embedded: [user._links, users.user._links]]
    dropNull: "**"
    # A null `lastLogin` says that the user has never signed in.
    except: [<handles>, lastLogin]

  # How an app is set up is in the read of that app.
  - id: apps
    level: lean
    match: { path: [/api/v1/apps, /api/v1/groups/:id/apps] }
    expect: signOnMode
    drop: [<directory>, accessibility, visibility, universalLogout, credentials: [signing, userNameTemplate]]
    dropNull: "**"
    narrow:
      settings: [app: ["*url", "*Url", "*URL"], signOn: [loginUrl, ssoAcsUrl, audience],
        oauthClient: [application_type, grant_types, redirect_uris]]

  - id: users
    level: lean
    match: { path: [/api/v1/users, /api/v1/groups/:id/users] }
    expect: profile.login
    drop: [<directory>, activated, type, credentials: [password, recovery_question, provider.name]]
    dropNull: "**"
    except: lastLogin

  # `ipChain` says again where the client is, and `legacyEventType` what `eventType` says.
  - id: logs
    level: lean
    match:
      path: /api/v1/logs
      shape: { legacyEventType: "*", displayMessage: "*", actor.alternateId: "*" }
    drop: [version, legacyEventType, request.ipChain: [geographicalContext, version],
      client.geographicalContext: [geolocation, postalCode], authenticationContext: [authenticationStep, rootSessionId],
      debugContext.debugData: [requestId, authnRequestId, dtHash, deviceFingerprint, traceId, url],
      securityContext: [asNumber, isp, domain]]
    dropEmpty: ["*.**", device]
