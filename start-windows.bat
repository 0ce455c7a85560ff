@echo off
rem Double-click this file to set FuzbAI up and open it.
setlocal DisableDelayedExpansion

if not exist "%~dp0packaging\bootstrap.py" goto not_unpacked

rem Each one is run, because Windows has a "python" that only points to the Microsoft Store.
set "FUZBAI_PYTHON="
for %%P in ("py -3" "python" "python3") do if not defined FUZBAI_PYTHON call :try %%P
if not defined FUZBAI_PYTHON goto no_python

%FUZBAI_PYTHON% "%~dp0packaging\bootstrap.py" %*
set "FUZBAI_STATUS=%ERRORLEVEL%"
if not "%FUZBAI_STATUS%"=="0" pause 1>&2
exit /b %FUZBAI_STATUS%

:try
call %~1 -c "import sys; sys.exit(sys.version_info < (3, 9))" <nul >nul 2>&1
if "%ERRORLEVEL%"=="0" set "FUZBAI_PYTHON=%~1"
exit /b 0

:not_unpacked
echo Unpack the whole download first, with "Extract All", and then start this file in the new folder. 1>&2
goto failed

:no_python
echo FuzbAI needs Python 3.9 or later, and found none on this computer. 1>&2
echo Install it from https://www.python.org/downloads/ or from the Microsoft Store, and start FuzbAI again. 1>&2

:failed
pause 1>&2
exit /b 1
