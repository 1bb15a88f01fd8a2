# Replicas that share PostgreSQL, at http://zonekeeper:8080. Set `image` to where you pushed it, then:
#
#   kubectl create secret generic zonekeeper \
#     --from-literal=ZONEKEEPER_STORE='postgres://USER:PASSWORD@HOST/DATABASE?sslmode=require' \
#     --from-literal=ZONEKEEPER_WRITE_KEY="$(openssl rand -hex 24)" \
#     --from-literal=ZONEKEEPER_READ_KEY="$(openssl rand -hex 24)"
#   kubectl apply -f examples/deploy/kubernetes.yaml
apiVersion: apps/v1
kind: Deployment
metadata:
  name: zonekeeper
spec:
  replicas: 2
  strategy:
    rollingUpdate:
      maxUnavailable: 0
  selector:
    matchLabels:
      app.kubernetes.io/name: zonekeeper
  template:
    metadata:
      labels:
        app.kubernetes.io/name: zonekeeper
    spec:
      automountServiceAccountToken: false
      # Otherwise the Service below would fill the environment with variables that start with ZONEKEEPER_.
      enableServiceLinks: false
      terminationGracePeriodSeconds: 50
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: zonekeeper
      containers:
        - name: zonekeeper
          image: registry.example.com/zonekeeper:0.2.0
          envFrom:
            - secretRef:
                name: zonekeeper
          env:
            - name: ZONEKEEPER_LOG_FORMAT
              value: json
          ports:
            - name: http
              containerPort: 8080
          # Every zone is compiled before the port opens.
          startupProbe:
            httpGet: {path: /ready, port: http}
            periodSeconds: 1
            failureThreshold: 600
          readinessProbe:
            httpGet: {path: /ready, port: http}
            periodSeconds: 5
          livenessProbe:
            httpGet: {path: /health, port: http}
            timeoutSeconds: 5
          lifecycle:
            # Keeps serving until the Service has stopped sending requests. Needs Kubernetes 1.30.
            preStop:
              sleep:
                seconds: 5
          # The server sizes its cache and caps to half of the limit. The other half is for your zones.
          resources:
            requests: {cpu: "1", memory: 2Gi}
            limits: {memory: 2Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
---
apiVersion: v1
kind: Service
metadata:
  name: zonekeeper
spec:
  selector:
    app.kubernetes.io/name: zonekeeper
  ports:
    - name: http
      port: 8080
      targetPort: http
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: zonekeeper
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: zonekeeper
