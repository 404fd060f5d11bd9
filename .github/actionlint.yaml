self-hosted-runner:
  labels: [chromium]
