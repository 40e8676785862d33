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
tests:
  - name: a weak quake is left out, and an unknown network is "other"
    input:
      - { id: a, properties: { mag: 2.4 } }
      - {
          id: b,
          properties: { mag: 2.5, time: 0, net: zz, place: Sea },
          geometry: { coordinates: [0, 0, 1.25] },
        }
    expect: |
      id,at,magnitude,depthKm,network,place
      b,1970-01-01T00:00:00.000Z,2.5,1.3,other,Sea
