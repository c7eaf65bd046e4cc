resource "azurerm_container_app" "worker" {
  name                         = "worker"
  resource_group_name          = "orders"
  container_app_environment_id = var.environment_id
  revision_mode                = "Single"

  secret {
    name  = "queue-connection"
    value = var.queue_connection
  }

  template {
    container {
      name   = "worker"
      image  = "orders/worker:1.4"
      cpu    = 0.5
      memory = "1Gi"
    }

    min_replicas = 1
  }
}
