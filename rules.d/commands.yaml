# The shell commands that an agent's hook knows. Output is changed only if a line runs clients, and nothing else but
# silent commands, labels, and the stages at the end of this file. It is cut only if it is one whole answer, and is
# otherwise folded. The first entry that matches wins, and a later layer's come first.
# In `when` and `unless`, a pattern that starts with ! makes an exception to the others.
version: 1
name: commands
commands:
  - id: curl
    run: curl
    url: http://
    meter: true
    # The answer goes to a file, or the request is not all on the command line.
    unless: [-o=*, --output=*, "!-o=-", "!--output=-", "!-o=/dev/stdout", -O, --remote-name, --remote-name-all, -K=*,
      --config=*, -r=*, --range=*, --next]
    options:
      url: --url
      method: [-X, --request]
      get: [-G, --get]
      query: --url-query
      header: [-H, --header]
      body: [-d, --data, --data-ascii, --data-binary, --data-raw, --json]
      field: [-F, --form, --form-string, --data-urlencode]
      upload: [-T, --upload-file]
      trailer: [-w, --write-out]
      other: [-o, --output, -K, --config, -r, --range, -A, --user-agent, -b, --cookie, -c, --cookie-jar, -D, --dump-header,
        -e, --referer, -E, --cert, --key, --cacert, --capath, -m, --max-time, --connect-timeout, --connect-to, --resolve,
        --retry, --retry-delay, --retry-max-time, --max-redirs, --max-filesize, --limit-rate, -u, --user, -x, --proxy, -U,
        --proxy-user, --noproxy, --oauth2-bearer, --aws-sigv4, --unix-socket, --netrc-file, --proto, --stderr, -z]
  - id: wget
    run: wget
    url: http://
    when: [-O=-, --output-document=-, -O=/dev/stdout]
    unless: [-i=*, --input-file=*]
    options:
      method: --method
      header: --header
      body: [--post-data, --body-data]
      upload: [--post-file, --body-file]
      other: [-O, --output-document, -i, --input-file, -o, -e, -t, --tries, -T, --timeout, -U, --user-agent, --user, --password]
  - id: httpie
    run: [http, https, xh, xhs]
    url: http://
    items: true
    unless: [-d, --download, -o=*, --output=*, --offline, -v, --verbose, -p=*B*, --print=*B*]
    options:
      body: --raw
      other: [-o, --output, -p, --print, -a, --auth, -A, --auth-type, --pretty, --session, --timeout, --verify, --proxy, --cert]

  - id: gh-api
    run: gh api
    url: https://api.github.com/
    unless: [-t=*, --template=*, --verbose]
    options: &api-options
      method: [-X, --method]
      header: [-H, --header]
      field: [-f, --raw-field, -F, --field]
      upload: --input
      filter: [-q, --jq]
      other: [-t, --template, --hostname, --cache, -p, --preview, --output]
  - { id: glab-api, run: glab api, url: "https://gitlab.com/api/v4/", options: *api-options }
  - { id: gh-log, run: gh run view, when: [--log, --log-failed], prints: log, options: { other: [-R, --repo] } }
  - id: gh-json
    run: gh
    when: --json=*
    unless: [-t=*, --template=*]
    picks: "*"
    options: { filter: [-q, --jq], other: [--json, -t, --template, -R, --repo] }
  - { id: glab-log, run: glab ci trace, prints: log, options: { other: [-R, --repo] } }

  - id: kubectl-log
    run: [kubectl logs, oc logs]
    prints: log
    options: { other: [-n, --namespace, --context, --kubeconfig] }
  - id: kubectl-yaml
    run: [kubectl get, oc get]
    when: [-o=yaml, --output=yaml]
    prints: yaml
    picks: &managed-fields [--show-managed-fields, --show-managed-fields=true]
    options: { other: [-o, --output, -n, --namespace, --context, --kubeconfig, -l, --selector, -f, --filename] }
  - id: kubectl
    run: [kubectl, oc]
    when: [-o=json, --output=json, --raw=*]
    # These print a container's output, or a manifest that is meant to be saved.
    unless: [exec, run, debug, logs, --raw=*/log, --raw=*/log?*, config, view-last-applied, --dry-run, --dry-run=*, --local]
    picks: *managed-fields
    options:
      other: [-o, --output, --raw, -n, --namespace, --context, -l, --selector, -f, --filename]
  - id: docker-inspect
    run: [docker inspect, docker * inspect, podman inspect, podman * inspect, nerdctl inspect]
    # After exec, run or logs, `inspect` is the name of a container or an image.
    unless: ["-f=*{{*", "--format=*{{*", "!*={{json .}}", exec, run, logs]
    options:
      other: [-f, --format, -H, --host, -c, --context]
  - id: docker-log
    run: [docker logs, docker container logs, docker service logs, docker compose logs, docker-compose logs, podman logs,
      nerdctl logs]
    prints: log
    options: { other: [-H, --host, -c, --context, -p, --project-name, --file] }
  - { id: hosted-log, run: [aws logs tail, heroku logs, fly logs, flyctl logs], prints: log, options: { other: [--region, --profile] } }
  - id: aws-yaml
    run: aws
    when: --output=yaml
    prints: yaml
    # These print a file, a template, or what another program does.
    unless: &aws-files [s3, configure, get-object, invoke, invoke-*, execute-command, start-session, tail, get-template,
      get-export, get-latest-configuration, "/dev/*", "/proc/*", --generate-cli-skeleton, --generate-cli-skeleton=*]
    options: &aws-options { filter: --query, other: [--region, --profile, --output] }
  - id: aws
    run: aws
    unless: *aws-files
    picks: [--projection-expression*, --attributes-to-get*, "*execute-statement"]
    options: *aws-options
  - id: az-rest
    run: az rest
    url: https://management.azure.com/
    unless: [--uri-parameters, --url-parameters]
    options:
      url: [-u, --url, --uri]
      method: [-m, --method]
      body: [-b, --body]
      filter: --query
      other: [-o, --output, --resource]
  - id: az-yaml
    run: az
    when: [-o=yaml, --output=yaml]
    prints: yaml
    unless: &az-files [rest, download, download-*, export, ssh, exec, bicep, logs, get-credentials, "*/dev/stdout"]
    options: &az-options { filter: --query, other: [-o, --output, -n, --name, -g, --resource-group] }
  - { id: az, run: az, unless: *az-files, picks: [--select*, -q, --graph-query*], options: *az-options }
  # Without --format, `describe` prints YAML.
  - id: gcloud-yaml
    run: gcloud
    when: [--format=yaml*, describe]
    unless: [--format=*, "!--format=yaml*", cat, ssh, access, export]
    picks: --format=yaml(*
    prints: yaml
    options:
      other: [--format, --project]
  - id: gcloud
    run: gcloud
    when: --format=json*
    picks: [--format=json(*, "--format=json[*"]
    unless: [cat, ssh, access]
    options:
      other: [--format, --project]

  - { id: env, kind: wrapper, run: [env, command, exec, nohup], options: { other: [-u, --unset, -C, --chdir] } }
  - { id: sudo, kind: wrapper, run: [sudo, doas], options: { other: [-u, --user, -g, --group] } }
  - { id: stdbuf, kind: wrapper, run: stdbuf, options: { other: [-i, -o, -e] } }
  - { id: kubernetes-distribution, kind: wrapper, run: [microk8s, k3s] }
  - { id: with-secrets, kind: wrapper, run: [aws-vault exec *, op run, doppler run] }
  - id: in-container
    kind: wrapper
    run: [docker exec *, docker compose exec *, podman exec *, kubectl exec *]
    options:
      other: [-e, --env, -u, --user, -w, --workdir, -n, --namespace, -c, --container, --context, -f, --file]
  - { id: xargs, kind: wrapper, run: xargs, picks: "*", options: { other: [-I, -n, -P, -L, -d] } }
  - { id: nice, kind: wrapper, run: nice, options: { other: -n } }
  - { id: timeout, kind: wrapper, run: [timeout *, gtimeout *], options: { other: [-k, --kill-after, -s, --signal] } }

  - id: silent
    kind: silent
    run: [cd, export, read, readonly, local, unset, set, sleep, mkdir, test, "[", exit, "true", ":"]
  # A file of variables prints nothing, but any other script may.
  - { id: source, kind: silent, run: [source, "."], when: ["*.env", "*.env.*", "*rc", "*profile", "*/activate"] }
  # These only print what they are given, so the write-back guard lets them read a cut document.
  - { id: search, kind: search, run: [grep, egrep, fgrep, zgrep, rg, ag, ack, git grep, git log] }
  - id: reader
    kind: reader
    run: [cat, bat, head, tail, less, more, nl, wc, jq, yq, gron, diff, cmp, cut, sort, uniq, tr, column, base64, file, ls,
      stat, sed, awk, json_pp, python json.tool, python3 json.tool, git diff, git show, prunewire unfold]
  # Words with no bracket cannot be taken for a part of the answer that they stand beside.
  - { id: echo, kind: label, run: [echo, printf], unless: ["*{*", "*[*"] }

  # What may follow a client in a pipeline.
  - id: jq-layout
    kind: layout
    run: [jq, gojq, jaq]
    pattern: true
    unless: ["*", "!.", "!-C", "!-M", "!-S", "!-c", "!-r", "!--tab", "!--indent=*", "!--sort-keys", "!--compact-output"]
    options: { other: --indent }
  - { id: json-tool, kind: layout, run: [python, python3], when: -m=json.tool, unless: -c, options: { other: [-m, --indent] } }
  - { id: plain-layout, kind: layout, run: [cat, json_pp], unless: "*" }
  - id: jq-filter
    kind: filter
    run: [jq, gojq, jaq]
    pattern: true
    unless: [-n, --null-input, -f, --from-file, -R, --raw-input]
    options: { other: --indent }
  - { id: ends, kind: filter, run: [head, tail], options: { other: [-n, --lines, -c, --bytes] } }
  - id: grep
    kind: filter
    run: [grep, egrep]
    pattern: true
    unless: [-r, -R, --recursive, -e, -f]
    options: { other: [-A, -B, -C, -m] }
