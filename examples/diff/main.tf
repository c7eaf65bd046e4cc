# A shop's invoices, with no mistake. `edit.patch` is an edit for `tf-analyzer diff` to judge.

terraform {
  required_providers {
    aws = { source = "hashicorp/aws", version = "~> 6.0" }
  }
}

resource "aws_s3_bucket" "invoices" {
  bucket = "shop-invoices"
}

resource "aws_s3_bucket_versioning" "invoices" {
  bucket = aws_s3_bucket.invoices.id

  versioning_configuration {
    status = "Enabled"
  }
}

resource "aws_sqs_queue" "mail" {
  name = "invoice-mail"
}

resource "aws_cloudwatch_log_group" "billing" {
  name              = "billing"
  retention_in_days = 30
}
