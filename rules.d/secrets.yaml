# The answers that hold credentials under names that do not say so, such as `data` or `value`. Their originals never go to
# disk. An entry holds on every host, since these APIs are often self-hosted, and it neither cuts anything nor opens any TLS.
version: 1
name: secrets
secrets:
  - id: tools
    tool: ["*secret", "*secrets", "*Secret", "*Secrets", "*secret_value*", "*secret-value*", "*SecretValue*", "*secret_version*",
      "*credential*", "*Credential*", "*password*", "*Password*", "*vault*", "*Vault*", "*env_var*", "*env-var*", "*EnvVar*",
      "*config_vars*", "*get_parameter*", "*api_key*", "*ApiKey*", "*connection_string*", "*SECRET*", "*CREDENTIAL*",
      "*PASSWORD*", "*VAULT*", "*ENV_VAR*", "*API_KEY*"]

  - id: kubernetes
    path: ["/**/api/v1/secrets", "/**/api/v1/**/namespaces/*/secrets/**", "/**/api/v1/watch/secrets"]
    command: [kubectl secret*, oc secret*, kubectl config view, helm get]
    shape:
      - { kind: [Secret, SecretList], data: "*" }
      - { kind: [Secret, SecretList], stringData: "*" }
      # A client library leaves `kind` out.
      - { type: [Opaque, kubernetes.io/*, helm.sh/release.*], data: "*" }

  - id: aws
    command: [aws ssm get-parameter*, aws secretsmanager *get-*, aws kms decrypt, aws kms generate-data-key*,
      aws apigateway *-api-key*, aws appsync *-api-key*, aws lambda *-function*, aws ec2 get-password-data,
      aws elasticbeanstalk describe-configuration-settings]
    shape:
      - { Type: SecureString, Value: "*" }
      - { KeyId: "*", Plaintext: "*" }

  - id: azure
    path: ["/secrets/*/**", "/**/listKeys", "/**/listkeys", "/**/listSecrets", "/**/listCredential*", "/**/listCluster*Credential",
      "/**/listConnectionStrings", "/**/regenerateKey", "/**/config/*/list"]
    command: [az keyvault secret, az keys, az list-keys, az admin-key, az query-key, az credential, az secret, az appsettings,
      az connection-string, az show-connection-string, az generate-sas, az appconfig kv]
    shape:
      - { id: ["https://*.vault.*/secrets/*", "https://*.vault.*/deletedsecrets/*"], value: "*" }
      - { keyName: key*, value: "*" }

  - id: google-cloud
    path: ["/**/secrets/*/versions/*:access", "/**/cryptoKeys/*:decrypt"]
    command: [gcloud secrets access, gcloud kms decrypt, gcloud auth print-*]
    shape: { name: "projects/*/secrets/*/versions/*", payload: "*" }

  - id: vault
    path: ["/v1/secret/**", "/v1/kv/**", "/v1/cubbyhole/**", "/v1/*/creds/**", "/v1/*/decrypt/*", "/v1/sys/wrapping/unwrap"]
    command: [vault read, vault kv get, vault unwrap, bao read, bao kv get, consul kv get]
    shape: { lease_duration: "*", renewable: "*", data: "*" }

  - id: password-managers
    path: ["/v1/vaults/*/items/**", "/v3/configs/config/secret*/**", "/api/*/secrets/raw/**"]
    command: [op item get, op read, bw get, bw list items, bws secret, doppler secrets, infisical secrets, infisical export,
      sops -d, sops --decrypt, sops decrypt]
    shape: { type: CONCEALED, value: "*" }

  # A deployment's variables are where its keys are kept, under any name.
  - id: variables
    path: ["/**/api/v4/**/variables/**", "/apps/*/config-vars", "/*/projects/*/env/**", "/api/v1/accounts/*/env/**",
      "/v1/services/*/env-vars/**", "/v1/projects/*/api-keys/**"]
    command: [glab variable, glab api *variables*, heroku config, heroku config:get, netlify env:*, railway variables]
    shape: { variable_type: [env_var, file], value: "*" }

  - id: terraform
    command: [terraform output, terraform show, terraform state, tofu output, tofu show, tofu state, pulumi --show-secrets]
    shape: { sensitive: "true", value: "*" }
