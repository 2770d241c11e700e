name: Mushroom
citation: Audubon Society Field Guide; donor J. Schlimmer (1981). UCI Machine Learning Repository, data set 73.
  doi:10.24432/C5959T.
licence: CC BY 4.0
shape: {rows: 8124, attributes: 22, classes: 2, gaps: 2480}
files:
- name: agaricus-lepiota.data
  sha256: e65d082030501a3ebcbcd7c9f7c71aa9d28fdfff463bf4cf4716a3fe13ac360e
  urls:
  - https://archive.ics.uci.edu/ml/machine-learning-databases/mushroom/agaricus-lepiota.data
  - https://raw.githubusercontent.com/mikeizbicki/datasets/ea5a06d19c62de8bf28a43b2c948a011fd896fda/csv/uci/agaricus-lepiota.data
archive: https://archive.ics.uci.edu/static/public/73/mushroom.zip
read: {separator: ',', header: false, target: class, nominal: all}
columns: [class, cap-shape, cap-surface, cap-color, 'bruises?', odor, gill-attachment, gill-spacing, gill-size,
  gill-color, stalk-shape, stalk-root, stalk-surface-above-ring, stalk-surface-below-ring, stalk-color-above-ring,
  stalk-color-below-ring, veil-type, veil-color, ring-number, ring-type, spore-print-color, population, habitat]
