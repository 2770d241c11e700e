name: Wireless Indoor Localization
citation: R. Bhatt (2017). UCI Machine Learning Repository, data set 422. doi:10.24432/C51880.
licence: CC BY 4.0
stand_in: one of the twelve data sets that our copy of Song et al. 2023 does not name
shape: {rows: 2000, attributes: 7, classes: 4, gaps: 0}
files:
- name: wifi_localization.txt
  sha256: 76121abf412b961f474e72baa8a802241f3032e85590c6680dd5280b1af8e0ab
  urls:
  - https://archive.ics.uci.edu/ml/machine-learning-databases/00422/wifi_localization.txt
  - https://raw.githubusercontent.com/joachimvalente/decision-tree-cart/9835b1974116cbb69bd55a38b72bcc65dd3a7b7c/wifi_localization.txt
archive: https://archive.ics.uci.edu/static/public/422/wireless+indoor+localization.zip
read: {separator: tab, header: false, target: -1}
