# A first comparison, on data that scikit-learn ships.
title: Quickstart
datasets:
  - wine
  - wdbc
  - {name: wine, blank: 0.1}  # an incomplete table
algorithms:
  - none
  - {name: nrs, radius: [0.1, 0.2]}
  - {name: arnrje, radius: [0.1, 0.2]}
  - {name: gbfgs, radius: [0.1, 0.2]}
  - aripa-ipr
cv: {folds: 5, repeats: 2}
