stage = "dev"

cpu    = 256
memory = 512
