variable "environment_id" {
  type = string
}

variable "queue_connection" {
  type      = string
  sensitive = true
}
