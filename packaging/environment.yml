# For those who use conda. From the project's folder:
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
  - av>=15.1
  - fastapi-core>=0.115
  - h5py>=3.11
  - httptools>=0.6
  - httpx>=0.27
  - ifaddr>=0.2
  - jinja2>=3.1.6
  - numba>=0.62,<0.69
  - numpy>=2
  - py-opencv>=4.10
  - openskill>=6.2
  - platformdirs>=4
  - pybullet>=3.2.5
  - pydantic>=2.8
  - pyopengl>=3.1.7
  - pyqtgraph>=0.13.7
  - pyside6>=6.7,!=6.9.1
  - python-dateutil>=2.9
  - rich>=13
  - scipy>=1.11
  - segno>=1.6
  - threadpoolctl>=3
  - tomli-w>=1
  - typer>=0.19
  - uvicorn>=0.30
  - pip:
      - PySDL2>=0.9.16
      - pysdl2-dll>=2.28
