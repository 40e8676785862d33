version: 1
description: Earthquakes of magnitude 2.5 and up from the USGS GeoJSON feed, as a CSV table.
input: { format: json, records: /features }
steps:
  - filter: properties.mag >= 2.5
  - select:
      id: id
      at: formatTime(properties.time)
      magnitude: properties.mag
      depthKm: round(geometry.coordinates[2], 1)
      network: lookup('networks', properties.net) ?? 'other'
      place: properties.place
tables:
  networks:
    ak: Alaska
    ci: Southern California
    hv: Hawaii
    nc: Northern California
    pr: Puerto Rico
    us: USGS
output: { format: csv }
