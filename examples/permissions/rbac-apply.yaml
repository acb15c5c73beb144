apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: appexposure-apply
rules:
  # route, and lb_port_mapping with a service
  - apiGroups: [elbv2.k8s.aws, eks.amazonaws.com]
    resources: [targetgroupbindings]
    verbs: [create, patch, delete]
  # route with ingress
  - apiGroups: [networking.k8s.io]
    resources: [ingresses]
    verbs: [create, patch, delete]
  # route with ingress, if its class has a namespaceSelector
  - apiGroups: [""]
    resources: [namespaces]
    verbs: [get]
  # route with ingress, in all namespaces. Otherwise optional: it lets an error quote what the controller said of a binding.
  - apiGroups: [""]
    resources: [events]
    verbs: [list]
  # service_port_pair. Without companion_name, patch is enough.
  - apiGroups: [""]
    resources: [services]
    verbs: [create, patch, delete]
  # cluster_secret, aws_credentials_secret. For cluster_secret_labels, patch is enough.
  - apiGroups: [""]
    resources: [secrets]
    verbs: [create, patch, delete]
  # gateway_route
  - apiGroups: [gateway.networking.k8s.io]
    resources: [httproutes]
    verbs: [create, patch, delete]
  # service_port_pair, optional: without it, every port that a pair has had stays until a destroy.
  - apiGroups: [gateway.networking.k8s.io]
    resources: [httproutes]
    verbs: [list]
  # controller_access
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [clusterroles, clusterrolebindings]
    verbs: [create, patch, delete]
  - apiGroups: [authorization.k8s.io]
    resources: [subjectaccessreviews]
    verbs: [create]
  # controller_access, unless the identity itself holds all that it grants
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [clusterroles]
    verbs: [escalate, bind]
  # ingress_class
  - apiGroups: [networking.k8s.io]
    resources: [ingressclasses]
    verbs: [create, patch, delete]
  - apiGroups: [elbv2.k8s.aws, eks.amazonaws.com]
    resources: [ingressclassparams]
    verbs: [create, patch, delete]
  # graceful_pods. resourceNames can confine it to its namespace.
  - apiGroups: [""]
    resources: [namespaces]
    verbs: [patch]
  # pod_sidecar, and graceful_pods with a stop_delay, which needs no list. Their pods are dry runs.
  - apiGroups: [admissionregistration.k8s.io]
    resources: [mutatingadmissionpolicies]
    verbs: [list, create, patch, delete]
  - apiGroups: [admissionregistration.k8s.io]
    resources: [mutatingadmissionpolicybindings]
    verbs: [create, patch, delete]
  - apiGroups: [""]
    resources: [pods]
    verbs: [create]
  # pod_sidecar reads a workload only to rule out a clash with another sidecar.
  - apiGroups: [apps]
    resources: [deployments, statefulsets, daemonsets]
    verbs: [get]
  - apiGroups: [batch]
    resources: [jobs, cronjobs]
    verbs: [get]
  - apiGroups: [argoproj.io]
    resources: [rollouts]
    verbs: [get]
