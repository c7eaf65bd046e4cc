#!/usr/bin/env bash
# Types an ACL into Helix, set up as docs/editors.md says, and reads the screen. `.ci/test-editors` runs it.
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

# Helix reads Escape and a key that follows at once as one chord.
leave_insert_mode() {
  press Escape
  expect shows screen NOR
}

mkdir -p "$XDG_CONFIG_HOME/helix"
cat editors/helix/languages.toml >>"$XDG_CONFIG_HOME/helix/languages.toml"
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
expect shows screen 'Change to "All"'
press Enter
expect shows screen 'acl_operation="All"'
expect lacks screen '●'

press g s Space k
expect shows screen 'acl_operation: string'
leave_insert_mode

write ':write'
press Enter
expect shows disk '  acl_operation       = "All"'
