version: 1
description: A FHIR bundle as two CSV files, with each observation's patient resolved.
outputs:
  patients: { format: csv }
  observations: { format: csv }
functions:
  fullName(p): join(p.name[0].given[*], ' ') & ' ' & p.name[0].family
steps:
  - let:
      byUrl: fromEntries(map(filter(entry, e => exists(e.fullUrl)), e => [e.fullUrl, e.resource]))
  - explode: entry
  - select: entry.resource
  - switch:
      - when: resourceType == 'Patient'
        steps:
          - select: { id: id, name: fullName($), born: birthDate }
          - write: patients
      - when: resourceType == 'Observation'
        steps:
          - let: { patient: "$byUrl[subject.reference]" }
          - require: { that: exists($patient), explain: "subject.reference & ' is not in the bundle'" }
          - select:
              patient: $patient.id
              name: fullName($patient)
              test: code.text
              value: valueQuantity.value
              unit: valueQuantity.unit
          - write: observations
tests:
  - name: an observation may come before its patient
    input:
      - entry:
          - resource: { resourceType: Observation, subject: { reference: "urn:1" }, code: { text: Pulse } }
          - fullUrl: "urn:1"
            resource: { resourceType: Patient, id: p1, name: [{ given: [Test], family: One }] }
    expect:
      patients: "id,name,born\np1,Test One,\n"
      observations: "patient,name,test,value,unit\np1,Test One,Pulse,,\n"
