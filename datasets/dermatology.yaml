name: Dermatology
citation: N. Ilter, H. A. Guvenir (1998). UCI Machine Learning Repository, data set 33. doi:10.24432/C5FK5P.
licence: CC BY 4.0
shape: {rows: 366, attributes: 34, classes: 6, gaps: 8}
files:
- name: dermatology.data
  sha256: 455eba77f72cd087ce54a5a266c514c5f34e85000c8689ad09e796d68ad45742
  urls:
  - https://archive.ics.uci.edu/ml/machine-learning-databases/dermatology/dermatology.data
  - https://raw.githubusercontent.com/mikeizbicki/datasets/ea5a06d19c62de8bf28a43b2c948a011fd896fda/csv/uci/dermatology.data
archive: https://archive.ics.uci.edu/static/public/33/dermatology.zip
read:
  separator: ','
  header: false
  target: class
  nominal: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27,
    28, 29, 30, 31, 32]
columns: [erythema, scaling, definite borders, itching, koebner phenomenon, polygonal papules, follicular papules,
  oral mucosal involvement, knee and elbow involvement, scalp involvement, family history, melanin incontinence,
  eosinophils in the infiltrate, PNL infiltrate, fibrosis of the papillary dermis, exocytosis, acanthosis, hyperkeratosis,
  parakeratosis, clubbing of the rete ridges, elongation of the rete ridges, thinning of the suprapapillary epidermis,
  spongiform pustule, munro microabcess, focal hypergranulosis, disappearance of the granular layer, vacuolisation
    and damage of basal layer, spongiosis, saw-tooth appearance of retes, follicular horn plug, perifollicular parakeratosis,
  inflammatory monoluclear inflitrate, band-like infiltrate, age, class]
