# The route without a compiler. From the project's folder:
#   conda env create -f packaging/environment.yml
#   conda activate fuzbai
#   pip install .
name: fuzbai
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.13
  - pip
  - pybullet
