# One component, which each deployment names.

component "names" {
  source = "../names"
  inputs = {
    product = var.product
  }
}

variable "product" {
  description = "What is deployed."
  type        = string
}
