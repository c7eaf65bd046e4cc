- id: tf-analyzer-check
  name: tf-analyzer check
  description: Reports mistakes in Terraform and OpenTofu modules
  language: rust
  entry: tf-analyzer check
  files: \.(tf|tofu|tfvars|hcl|json|ya?ml|csv|tftpl|tpl|tf-analyzer\.toml)$
  # A change in one file can break another, so the whole repository is checked.
  pass_filenames: false

- id: tf-analyzer-fmt
  name: tf-analyzer fmt
  description: Formats Terraform and OpenTofu files
  language: rust
  entry: tf-analyzer fmt
  files: \.(tf|tofu|tfvars|(tftest|tofutest|tfmock|tfcomponent|tfstack|tfdeploy|tfquery)\.hcl)$
  require_serial: true
