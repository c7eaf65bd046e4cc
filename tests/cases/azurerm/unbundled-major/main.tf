# The pack's rules hold for a major version whose schema is not bundled.
terraform {
  required_providers {
    azurerm = { source = "hashicorp/azurerm", version = "~> 99.0" }
  }
}

resource "azurerm_container_app" "worker" {
  template {
    min_replicas = 11 # expect: scale-min-above-max

    http_scale_rule { # expect: scale-needs-ingress
      name                = "Requests" # expect: scale-rule-name
      concurrent_requests = 0          # expect: scale-concurrency
    }
  }
}
