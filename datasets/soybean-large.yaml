name: Soybean (Large)
citation: R. S. Michalski, R. L. Chilausky (1980). UCI Machine Learning Repository, data set 90. doi:10.24432/C5JG6Z.
licence: CC BY 4.0
shape: {rows: 307, attributes: 35, classes: 19, gaps: 712}
files:
- name: soybean-large.data
  sha256: 04b99f2728ded9f544022d2b4f6cce0ebe11ef5c9d44f10e21acd7093876507e
  urls:
  - https://archive.ics.uci.edu/ml/machine-learning-databases/soybean/soybean-large.data
  - https://raw.githubusercontent.com/mikeizbicki/datasets/ea5a06d19c62de8bf28a43b2c948a011fd896fda/csv/uci/soybean-large.data
archive: https://archive.ics.uci.edu/static/public/90/soybean+large.zip
# The training file alone.
read: {separator: ',', header: false, target: class, nominal: all}
columns: [class, date, plant-stand, precip, temp, hail, crop-hist, area-damaged, severity, seed-tmt, germination,
  plant-growth, leaves, leafspots-halo, leafspots-marg, leafspot-size, leaf-shread, leaf-malf, leaf-mild, stem,
  lodging, stem-cankers, canker-lesion, fruiting-bodies, external decay, mycelium, int-discolor, sclerotia, fruit-pods,
  fruit spots, seed, mold-growth, seed-discolor, seed-size, shriveling, roots]
