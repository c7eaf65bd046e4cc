variable "stage" {
  type = string
}

variable "cpu" {
  description = "The task's share of processors, where 1024 is one."
  type        = number
}

variable "memory" {
  description = "The task's memory in MiB."
  type        = number
}
