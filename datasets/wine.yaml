name: Wine
citation: S. Aeberhard, M. Forina (1992). UCI Machine Learning Repository, data set 109. doi:10.24432/C5PC7J.
licence: CC BY 4.0
shape: {rows: 178, attributes: 13, classes: 3, gaps: 0}
files:
- name: wine.data
  sha256: 6be6b1203f3d51df0b553a70e57b8a723cd405683958204f96d23d7cd6aea659
  urls:
  - https://archive.ics.uci.edu/ml/machine-learning-databases/wine/wine.data
  - https://raw.githubusercontent.com/rupakc/UCI-Data-Analysis/b2937bc0f36f570b5a6bb4049656f5239a1f334c/Wine%20Dataset/Wine/wine.data
shipped:
  loader: load_wine
  classes: [1, 2, 3]
read: {separator: ',', header: false, target: class}
columns: [class, alcohol, malic_acid, ash, alcalinity_of_ash, magnesium, total_phenols, flavanoids, nonflavanoid_phenols,
  proanthocyanins, color_intensity, hue, od280/od315_of_diluted_wines, proline]
