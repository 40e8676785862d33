version: 1
description: The failed and the slow requests of an access log, as lines of text.
input: { format: ndjson }
variables: { slowMs: 1000 }
steps:
  - filter: status >= 400 or ms > $slowMs
  - set:
      request: capture(request, '^(?<method>\S+) (?<path>[^?\s]+)')
      time: formatTime(time, 'HH:mm:ss')
      level: classify(status, [399, 499, 599], ['SLOW', 'WARN', 'ERROR'])
output:
  format: text
  line: join([time, padEnd(level, 5), status, request.method, request.path], ' ')
