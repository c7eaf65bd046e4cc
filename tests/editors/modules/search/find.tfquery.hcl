list "aws_instance" "all" {
  provider = aws
  limit    = var.most
}
