version: 1
description: The failed requests of a web server's access log, in the combined format.
input: { format: text }
steps:
  - select: >-
      capture(line, '^(?<client>\S+) \S+ \S+ \[(?<time>.+?)\] "(?<request>.*?)" (?<status>\d{3}) ')
  - filter: number(status) >= 400
  - set:
      request: capture(request, '^(?<method>\S+) (?<path>[^?\s]+)')
      time: formatTime(parseTime(time, 'dd/MMM/yyyy:HH:mm:ss Z'), 'HH:mm:ss')
      level: if(number(status) >= 500, 'ERROR', 'WARN')
output:
  format: text
  line: join([time, padEnd(level, 5), status, client, request.method, request.path], ' ')
