name: Steel Plates Faults
citation: M. Buscema, S. Terzi, W. Tastle (2010). UCI Machine Learning Repository, data set 198. doi:10.24432/C5J88N.
licence: CC BY 4.0
stand_in: one of the twelve data sets that our copy of Song et al. 2023 does not name
shape: {rows: 1941, attributes: 27, classes: 7, gaps: 0}
files:
- name: Faults.NNA
  sha256: 3c4852139b490e744e5b6d7a63da5887f7ab88378d3be6ae39d1c6a7a319c8fc
  urls:
  - https://archive.ics.uci.edu/ml/machine-learning-databases/00198/Faults.NNA
  - https://raw.githubusercontent.com/S-B-Iqbal/Steel-Plates-fault-diagnosis-using-Classification-Models/e1de147675101849b549fc8250e603e914c198b2/Steel.txt
archive: https://archive.ics.uci.edu/static/public/198/steel+plates+faults.zip
read:
  separator: tab
  header: false
  target: [Pastry, Z_Scratch, K_Scatch, Stains, Dirtiness, Bumps, Other_Faults]
columns: [X_Minimum, X_Maximum, Y_Minimum, Y_Maximum, Pixels_Areas, X_Perimeter, Y_Perimeter, Sum_of_Luminosity,
  Minimum_of_Luminosity, Maximum_of_Luminosity, Length_of_Conveyer, TypeOfSteel_A300, TypeOfSteel_A400, Steel_Plate_Thickness,
  Edges_Index, Empty_Index, Square_Index, Outside_X_Index, Edges_X_Index, Edges_Y_Index, Outside_Global_Index, LogOfAreas,
  Log_X_Index, Log_Y_Index, Orientation_Index, Luminosity_Index, SigmoidOfAreas, Pastry, Z_Scratch, K_Scatch, Stains,
  Dirtiness, Bumps, Other_Faults]
