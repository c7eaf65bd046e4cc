resource "kafka_acl" "idempotent_producer" {
  acl_principal       = "User:checkout"
  acl_host            = "*"
  acl_operation       = "IdempotentWrite"
  acl_permission_type = "Allow"
  resource_type       = "Cluster"
  resource_name       = "*"
}
