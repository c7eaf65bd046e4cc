stage = "staging"

cpu    = 512
memory = 1024
