# A first comparison, on data that scikit-learn ships.
title: Quickstart
datasets: [wine, wdbc]
algorithms:
  - none
  - {name: nrs, radius: [0.1, 0.2]}
  - {name: arnrje, radius: [0.1, 0.2]}
  - {name: neien, radius: [0.1, 0.2]}
cv: {folds: 5, repeats: 2}
