# A Fargate task in three environments. Only `prod.tfvars` holds a mistake.

terraform {
  required_providers {
    aws = { source = "hashicorp/aws", version = "~> 6.0" }
  }
}

locals {
  name = "orders-${var.stage}"
}

resource "aws_ecs_task_definition" "orders" {
  family                   = local.name
  requires_compatibilities = ["FARGATE"]
  network_mode             = "awsvpc"
  cpu                      = var.cpu
  memory                   = var.memory

  container_definitions = jsonencode([{ name = "main", image = "shop/orders:1.4" }])
}

resource "aws_sqs_queue" "orders" {
  name = local.name
}
