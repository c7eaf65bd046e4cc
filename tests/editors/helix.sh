#!/usr/bin/env bash
# Types into Helix, set up as docs/editors.md says, and reads the screen. `.ci/test-editors` runs it.
set -euo pipefail

readonly DEADLINE_SECONDS=60
readonly file=${SCRATCH:?run this through .ci/test-editors}/modules/acls/orders.tofu

terminal() { tmux -u -f /dev/null -S "$SCRATCH/tmux" "$@"; }
press() { terminal send-keys "$@"; }
write() { terminal send-keys -l "$1"; }
screen() { terminal capture-pane -p; }
disk() { cat "$file"; }

shows() { [[ $("$1" 2>&1) =~ $2 ]]; }
lacks() { ! shows "$@"; }

# expect shows|lacks screen|disk PATTERN
expect() {
  local deadline=$((SECONDS + DEADLINE_SECONDS))
  until "$@"; do
    if ((SECONDS > deadline)); then
      echo "failed: $2 $1 $3"
      "$2"
      exit 1
    fi
    sleep 0.05
  done
  echo "ok $2 $1: $3"
}

# Also closes a popup. Helix reads a bare Escape and a key that follows at once as one chord, so this sends its long form.
leave_insert_mode() {
  write $'\e[27u'
  expect shows screen NOR
}

run() {
  write ":$1"
  press Enter
}

mkdir -p "$SCRATCH/modules/.git" "$XDG_CONFIG_HOME/helix"
cp -r editors/helix/runtime "$XDG_CONFIG_HOME/helix"
cat editors/helix/languages.toml >>"$XDG_CONFIG_HOME/helix/languages.toml"
cat >>"$XDG_CONFIG_HOME/helix/languages.toml" <<'END'
[[language]]
name = "yaml"
language-servers = ["yaml-language-server", { name = "tf-analyzer", only-features = ["diagnostics"] }]
END
cat >"$XDG_CONFIG_HOME/helix/config.toml" <<'END'
[editor.lsp]
display-inlay-hints = true

[keys.normal.space]
v = [
  ":lsp-workspace-command tf-analyzer.selectEnvironment",
  ":set lsp.display-inlay-hints false",
  ":set lsp.display-inlay-hints true",
]
END
echo '# Typed below.' >"$file"
echo 'unexpected = true' >>"$file"

terminal new-session -d -x 140 -y 40 -c "$(dirname "$file")" hx "$file"
trap 'terminal kill-server' EXIT

# The file's one mistake shows that the server is ready; then its line is replaced.
expect shows screen '● 1'
press j x c
write 'resource "kafka_acl" "orders" {'
for line in 'acl_principal="User:billing"' 'acl_host="*"' 'acl_permission_type="Allow"' 'resource_type="Topic"' 'resource_name="orders"'; do
  press Enter
  write "$line"
  expect shows screen "${line%%=*}="
done

press Enter
write 'acl_operation="'
press C-x
expect shows screen 'DescribeConfigs +[a-z]'

write Any
expect shows screen 'acl_operation="Any"'
leave_insert_mode
press h
expect shows screen acl-filter-only-value

press Space a
expect shows screen 'Explain .acl-filter-only-value'
press Down Down Enter
expect shows screen '# acl-filter-only-value'
run buffer-close
expect shows screen 'acl_operation="Any"'

press Space a
expect shows screen 'Change to "All"'
press Enter
expect shows screen 'acl_operation="All"'
expect lacks screen '●'

press g s Space k
expect shows screen 'acl_operation: string'
leave_insert_mode

run write
expect shows disk '  acl_operation       = "All"'

run 'open ../queue/main.tf'
expect shows screen 'jobs-'
press Space v
expect shows screen '"jobs-dev" in dev'
press Space v
expect shows screen '"jobs-prod" in prod'

# Helix asks for hints again only after an edit.
run 'lsp-workspace-command tf-analyzer.selectEnvironment "dev"'
press ']' Space
expect shows screen '"jobs-dev" in dev'
run 'lsp-workspace-command tf-analyzer.selectEnvironment null'
press u
expect lacks screen '"jobs-dev"'

run 'open ../queue/queues.yaml'
press j g l h i -
leave_insert_mode
expect shows screen 'invalid-value'
press u
expect lacks screen '●'

run 'open ../queue/boot.tftpl'
press f z Space k
expect shows screen '"north"'
leave_insert_mode
press o
write "\${host."
expect shows screen 'cores'
leave_insert_mode

run 'open ../live/prod/terragrunt.hcl'
press 6 G g s Space k
expect shows screen 'What the team sells'
leave_insert_mode
press o C-x
expect shows screen 'replicas'
write 'replicas = "many'
leave_insert_mode
press h
expect shows screen 'type-mismatch'

run 'open ../stack/main.tfcomponent.hcl'
press 6 G g s Space k
expect shows screen 'What the team sells'
leave_insert_mode
press o C-x
expect shows screen 'replicas'
write 'replicas = "many'
leave_insert_mode
press h
expect shows screen 'type-mismatch'

run 'open ../stack/main.tfdeploy.hcl'
press 2 G f d Space k
expect shows screen 'What is deployed'
leave_insert_mode

run 'open ../search/find.tfquery.hcl'
press 3 G g l Space k
expect shows screen 'How many to find'
leave_insert_mode

json_health() { NO_COLOR=1 hx --health terraform-json; }
expect shows json_health 'Highlight queries: [^ ]*✓'
run 'open ../search/main.tf.json'
press 3 G f m Space k
expect shows screen 'var.most: '
