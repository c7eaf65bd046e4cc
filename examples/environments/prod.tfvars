stage = "prod"

# Mistake: Fargate has no task of this size.
cpu    = 2048
memory = 2048
