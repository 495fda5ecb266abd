# A sweep as an indexed Job. THIS MANIFEST HAS NOT BEEN RUN AGAINST A CLUSTER.
#
# It needs an image of your own with tilecheck on its PATH, and a ReadWriteMany volume claim that
# holds no earlier sweep. Once the Job has ended, run this wherever that volume is mounted:
#
#   tilecheck report /shards
apiVersion: batch/v1
kind: Job
metadata:
  name: tilecheck-sweep
spec:
  completionMode: Indexed # gives each pod its JOB_COMPLETION_INDEX
  completions: 8 # the N of auto/N below
  parallelism: 8
  # A shard that fails does not stop the others, and is not tried again. This needs Kubernetes 1.33.
  backoffLimitPerIndex: 0
  podFailurePolicy:
    rules: # the first that matches decides
      # A violation stands, even if the shard was also being evicted.
      - action: FailIndex
        onExitCodes: {containerName: tilecheck, operator: In, values: [1]}
      # A shard that is evicted or preempted runs again, and its new report replaces the unfinished one.
      - action: Ignore
        onPodConditions:
          - {type: DisruptionTarget, status: "True"}
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: tilecheck
          image: tilecheck:local
          command: [tilecheck, verify, --shard, auto/8, --format, json, -o, "/shards/$(POD_NAME).json"]
          env:
            - name: POD_NAME
              valueFrom:
                fieldRef:
                  fieldPath: metadata.name
          resources:
            requests: {cpu: "1", memory: 256Mi}
          volumeMounts:
            - {name: shards, mountPath: /shards}
      volumes:
        - name: shards
          persistentVolumeClaim:
            claimName: tilecheck-shards
