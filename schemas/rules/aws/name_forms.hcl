# Names, labels and descriptions with characters or prefixes that are refused.

providers = ["hashicorp/aws"]

rule "aws-role-description" {
  summary  = "A description of a role with a character outside Latin-1."
  on       = ["aws_iam_role"]
  fails    = matches(outline(self.description), "[^\\t\\n\\r -~¡-ÿ…]")
  at       = self.description
  message  = "IAM takes only Latin-1 here, so no long dashes, curly quotes, arrows or emoji"
  evidence = "botocore 1.45.9, data/iam/2010-05-08, roleDescriptionType"

  bad  = <<-HCL
    resource "aws_iam_role" "main" {
      description = "Web – production"
      assume_role_policy = jsonencode({
        Version   = "2012-10-17"
        Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "ec2.amazonaws.com" } }]
      })
    }
  HCL
  good = { "–" = "-" }
}

rule "aws-balancer-name-internal" {
  summary  = "A load balancer whose name starts with `internal-`."
  on       = ["aws_lb", "aws_alb"]
  severity = "error"
  fails    = matches(outline(self.name), "^internal-")
  at       = self.name
  message  = "the name of a load balancer cannot start with `internal-`: the plan fails"
  evidence = "hashicorp/terraform-provider-aws 5f2286d6d836, internal/service/elbv2/validate.go"

  replaces_generic = true

  bad  = <<-HCL
    resource "aws_lb" "main" {
      name     = "internal-web"
      internal = true
      subnets  = ["subnet-0a1b2c3d", "subnet-1a1b2c3d"]
    }
  HCL
  good = { "internal-web" = "web-internal" }
}

rule "aws-task-family-with-dot" {
  summary  = "A task family with a dot in it."
  on       = ["aws_ecs_task_definition"]
  severity = "error"
  fails    = matches(outline(self.family), "^[\\w-]*\\.[\\w.-]*$")
  at       = self.family
  message  = "a family takes letters, digits, `-` and `_`: the plan fails"
  evidence = "hashicorp/terraform-provider-aws 5f2286d6d836, internal/service/ecs/task_definition.go"

  bad  = <<-HCL
    resource "aws_ecs_task_definition" "main" {
      family                = "web.app"
      container_definitions = jsonencode([{ name = "web", image = "nginx", memory = 128 }])
    }
  HCL
  good = { "web.app" = "web-app" }
}

rule "aws-glue-name-upper-case" {
  summary  = "A Glue database or table with capitals in its name."
  on       = ["aws_glue_catalog_database", "aws_glue_catalog_table"]
  severity = "error"
  fails    = matches(outline(self.name), "[A-Z]")
  at       = self.name
  message  = "this name cannot have capitals: the plan fails"
  evidence = [
    "hashicorp/terraform-provider-aws 5f2286d6d836, internal/service/glue/catalog_database.go",
    "hashicorp/terraform-provider-aws 5f2286d6d836, internal/service/glue/catalog_table.go",
  ]

  replaces_generic = true

  bad  = <<-HCL
    resource "aws_glue_catalog_database" "main" {
      name = "Sales"
    }
  HCL
  good = { "Sales" = "sales" }
}

rule "aws-addon-version-form" {
  summary  = "An add-on's version that does not start with `v` and three numbers."
  on       = ["aws_eks_addon"]
  severity = "error"
  fails    = !blank(self.addon_version) && !matches(self.addon_version, "^v\\d+\\.\\d+\\.\\d+")
  at       = self.addon_version
  message  = "an add-on's version looks like \"v1.19.0-eksbuild.1\""
  help     = "for the newest, read the data source `aws_eks_addon_version`"
  evidence = "hashicorp/terraform-provider-aws 5f2286d6d836, internal/service/eks/addon.go"

  bad  = <<-HCL
    resource "aws_eks_addon" "main" {
      cluster_name  = "main"
      addon_name    = "vpc-cni"
      addon_version = "latest"
    }
  HCL
  good = { "latest" = "v1.19.0-eksbuild.1" }
}

rule "aws-query-name-form" {
  summary  = "A saved query whose name has a colon, a star or a slash at an end."
  on       = ["aws_cloudwatch_query_definition"]
  severity = "error"
  fails    = matches(outline(self.name), "[:*]|^/|/$")
  at       = self.name
  message  = "this name cannot have `:` or `*`, or start or end with `/`: the plan fails"
  evidence = "hashicorp/terraform-provider-aws 5f2286d6d836, internal/service/logs/query_definition.go"

  bad  = <<-HCL
    resource "aws_cloudwatch_query_definition" "main" {
      name         = "Web: errors"
      query_string = "fields @message"
    }
  HCL
  good = { ": " = "/" }
}

rule "aws-cache-subnet-group-name" {
  summary  = "A cache subnet group with more than letters, digits and hyphens in its name."
  on       = ["aws_elasticache_subnet_group"]
  fails    = matches(outline(self.name), "[^A-Za-z0-9…-]")
  at       = self.name
  message  = "ElastiCache takes only letters, digits and `-` in this name"
  evidence = "botocore 1.45.9, data/elasticache/2015-02-02, CreateCacheSubnetGroupMessage.CacheSubnetGroupName"

  bad  = <<-HCL
    resource "aws_elasticache_subnet_group" "main" {
      name       = "app_cache"
      subnet_ids = ["subnet-0a1b2c3d"]
    }
  HCL
  good = { "app_" = "app-" }
}

rule "aws-identity-is-address" {
  summary  = "A mail address where SES takes a domain."
  on       = ["aws_ses_domain_identity", "aws_ses_domain_dkim"]
  fails    = matches(outline(self.domain), "@")
  at       = self.domain
  message  = "this takes a domain, and one address is an `aws_ses_email_identity`"
  evidence = "hashicorp/terraform-provider-aws 5f2286d6d836, website/docs/r/ses_domain_identity.html.markdown"

  bad  = <<-HCL
    resource "aws_ses_domain_identity" "main" {
      domain = "info@example.com"
    }
  HCL
  good = { "info@" = "" }
}

rule "aws-object-metadata-key" {
  summary  = "A key of object metadata with capitals."
  on       = ["aws_s3_object", "aws_s3_bucket_object"]
  severity = "error"
  for_each = self.metadata
  fails    = matches(each.key, "[A-Z]")
  at       = each.value
  message  = "the provider takes only lower-case keys, so `${each.key}` fails the plan"
  evidence = "hashicorp/terraform-provider-aws 5f2286d6d836, internal/service/s3/object.go"

  bad  = <<-HCL
    resource "aws_s3_object" "main" {
      bucket   = "site"
      key      = "a.txt"
      metadata = { Owner = "web" }
    }
  HCL
  good = { "Owner" = "owner" }
}

rule "aws-node-label-reserved" {
  summary  = "A label of a node group that Kubernetes or EKS keeps for itself, or whose value is malformed."
  on       = ["aws_eks_node_group"]
  for_each = self.labels
  locals {
    is_reserved = matches(each.key, "^(node-role\\.kubernetes\\.io/|kubernetes\\.io/role$)")
  }
  fails   = local.is_reserved || matches(outline(each.value), "[^A-Za-z0-9_.…-]")
  at      = each.value
  message = local.is_reserved ? "a node cannot give itself the label `${each.key}`, so the group fails" : "the value of a label takes letters, digits, `-`, `_` and `.`"
  evidence = [
    "https://github.com/aws/containers-roadmap/issues/2465",
    "https://github.com/aws-controllers-k8s/community/issues/2208",
  ]

  bad      = <<-HCL
    resource "aws_eks_node_group" "main" {
      cluster_name  = "main"
      node_role_arn = "arn:aws:iam::123456789012:role/nodes"
      subnet_ids    = ["subnet-0a1b2c3d"]
      scaling_config {
        min_size     = 1
        desired_size = 1
        max_size     = 1
      }
      labels = { "node-role.kubernetes.io/worker" = "true" }
    }
  HCL
  also_bad = { "node-role.kubernetes.io/" = "", "\"true\"" = "\"web, data\"" }
  good     = { "node-role.kubernetes.io/" = "" }
}

rule "aws-log-group-key-not-arn" {
  summary  = "A log group's key by its id or its alias."
  on       = ["aws_cloudwatch_log_group"]
  severity = "error"
  fails    = matches(outline(self.kms_key_id), "^(alias/|mrk-|[0-9a-f]{8}-)")
  at       = self.kms_key_id
  message  = "despite its name, `kms_key_id` takes the ARN of the key: the apply fails"
  evidence = "https://github.com/hashicorp/terraform-provider-aws/issues/25258"

  bad  = <<-HCL
    resource "aws_cloudwatch_log_group" "main" {
      kms_key_id = "alias/logs"
    }
  HCL
  good = { "alias/logs" = "arn:aws:kms:eu-west-1:123456789012:key/1234abcd-12ab-34cd-56ef-1234567890ab" }
}

rule "aws-action-is-no-arn" {
  summary  = "An alarm's action that is a name."
  on       = ["aws_cloudwatch_metric_alarm"]
  severity = "error"
  for_each = ["alarm_actions", "ok_actions", "insufficient_data_actions"]
  fails    = anytrue([for action in self[each.value] : matches(action, "^[^:]+$")])
  at       = self[each.value]
  message  = "each of `${each.value}` must be an ARN: the plan fails"
  evidence = "hashicorp/terraform-provider-aws 5f2286d6d836, internal/service/cloudwatch/metric_alarm.go"

  bad  = <<-HCL
    resource "aws_cloudwatch_metric_alarm" "main" {
      alarm_name          = "busy"
      namespace           = "AWS/EC2"
      metric_name         = "CPUUtilization"
      statistic           = "Average"
      period              = 300
      evaluation_periods  = 1
      threshold           = 80
      comparison_operator = "GreaterThanThreshold"
      alarm_actions       = ["alerts"]
    }
  HCL
  good = { "\"alerts" = "\"arn:aws:sns:eu-west-1:123456789012:alerts" }
}

rule "aws-listener-policy-name" {
  summary  = "A TLS version where a listener takes the name of a security policy."
  on       = ["aws_lb_listener", "aws_alb_listener"]
  fails    = !blank(self.ssl_policy) && !matches(self.ssl_policy, "^ELBSecurityPolicy-")
  at       = self.ssl_policy
  message  = "the names of security policies start with `ELBSecurityPolicy-`"
  evidence = "awsdocs/elb-application-load-balancers-user-guide fb24293, doc_source/create-https-listener.md"

  bad  = <<-HCL
    resource "aws_lb_listener" "main" {
      load_balancer_arn = "arn:aws:elasticloadbalancing:eu-west-1:123456789012:loadbalancer/app/web/0a1b"
      port              = 443
      protocol          = "HTTPS"
      certificate_arn   = "arn:aws:acm:eu-west-1:123456789012:certificate/0a1b"
      ssl_policy        = "TLSv1.2_2021"
      default_action {
        type = "fixed-response"
        fixed_response {
          content_type = "text/plain"
        }
      }
    }
  HCL
  good = { "TLSv1.2_2021" = "ELBSecurityPolicy-TLS13-1-2-2021-06" }
}

rule "aws-website-redirect-host" {
  summary  = "A URL where a bucket's redirect takes a host name."
  on       = ["aws_s3_bucket_website_configuration"]
  block    = ["redirect_all_requests_to", "routing_rule.redirect"]
  fails    = matches(outline(block.host_name), "^https?://")
  at       = block.host_name
  message  = "S3 puts the scheme before this itself, so the redirect leads nowhere"
  help     = "give the scheme in `protocol`"
  evidence = "botocore 1.45.9, data/s3/2006-03-01, RedirectAllRequestsTo"

  bad  = <<-HCL
    resource "aws_s3_bucket_website_configuration" "main" {
      bucket = "site"
      redirect_all_requests_to {
        host_name = "https://example.com"
      }
    }
  HCL
  good = { "https://" = "" }
}

rule "aws-lifecycle-prefix-wildcard" {
  summary  = "A lifecycle prefix with a wildcard, which S3 reads as a plain character."
  on       = ["aws_s3_bucket_lifecycle_configuration"]
  block    = ["rule.filter", "rule.filter.and"]
  fails    = matches(outline(block.prefix), "\\*$")
  at       = block.prefix
  message  = "a prefix has no wildcards, so this rule matches only keys with a real `*`"
  evidence = "botocore 1.45.9, data/s3/2006-03-01, LifecycleRuleFilter.Prefix"

  bad  = <<-HCL
    resource "aws_s3_bucket_lifecycle_configuration" "main" {
      bucket = "site"
      rule {
        id     = "logs"
        status = "Enabled"
        filter {
          prefix = "logs/*"
        }
        expiration {
          days = 30
        }
      }
    }
  HCL
  good = { "/*" = "/" }
}

rule "aws-notification-event-name" {
  summary  = "An event of a bucket that lacks its last part, or its `s3:`."
  on       = ["aws_s3_bucket_notification"]
  block    = ["lambda_function", "queue", "topic"]
  for_each = block.events
  fails    = matches(each.value, "^s3:(Object(Created|Removed|Restore|Tagging)\\*?|\\*|(Put|Delete|Get)Object)$|^Object")
  at       = each.value
  message  = "S3 has no event ${show(each.value)}: they look like \"s3:ObjectCreated:*\""
  evidence = "botocore 1.45.9, data/s3/2006-03-01, Event"

  bad  = <<-HCL
    resource "aws_s3_bucket_notification" "main" {
      bucket = "site"
      queue {
        queue_arn = "arn:aws:sqs:eu-west-1:123456789012:jobs"
        events    = ["s3:ObjectCreated"]
      }
    }
  HCL
  good = { "Created" = "Created:*" }
}

rule "aws-permission-source-is-objects" {
  summary  = "A permission for S3 whose source is the bucket's objects."
  on       = ["aws_lambda_permission"]
  fails    = matches(outline(self.source_arn), "^arn:[^:]*:s3:::[^/]+/")
  at       = self.source_arn
  message  = "S3 calls with the bucket's own ARN, so this source never matches"
  evidence = "awsdocs/aws-lambda-developer-guide c5ea10a, doc_source/access-control-resource-based.md"

  bad  = <<-HCL
    resource "aws_lambda_permission" "main" {
      function_name = "app"
      action        = "lambda:InvokeFunction"
      principal     = "s3.amazonaws.com"
      source_arn    = "arn:aws:s3:::uploads/*"
    }
  HCL
  good = { "/*" = "" }
}

rule "aws-zone-list-holds-subnet" {
  summary  = "A subnet or a region in a list of availability zones."
  on       = ["aws_autoscaling_group", "aws_elb", "aws_rds_cluster", "aws_docdb_cluster"]
  for_each = self.availability_zones
  fails    = matches(outline(each.value), "^subnet-|^[a-z]{2}-[a-z]+-\\d$|,")
  at       = each.value
  message  = "each element of `availability_zones` must be one zone, such as \"eu-west-1a\""
  evidence = "hashicorp/terraform-provider-aws 5f2286d6d836, website/docs/r/autoscaling_group.html.markdown"

  bad  = <<-HCL
    resource "aws_autoscaling_group" "main" {
      min_size           = 1
      max_size           = 1
      availability_zones = ["subnet-0a1b2c3d"]
      launch_template {
        id = "lt-0a1b2c3d"
      }
    }
  HCL
  good = { "availability_zones" = "vpc_zone_identifier" }
}
