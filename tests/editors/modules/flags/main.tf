terraform {
  required_providers {
    harness = { source = "harness/harness" }
  }
}

resource "harness_platform_feature_flag" "search" {
  org_id                = "retail"
  project_id            = "storefront"
  identifier            = "search"
  name                  = "Search"
  kind                  = "string"
  permanent             = false
  default_on_variation  = "semantic"
  default_off_variation = "classic"

  variation {
    identifier  = "classic"
    name        = "Classic"
    description = "Matches words"
    value       = "v1"
  }

  variation {
    identifier  = "semantic"
    name        = "Semantic"
    description = "Matches meaning"
    value       = "v2"
  }

  environment {
    identifier = "staging"
  }
}
