; The Windows installer: for one user, with no administrator rights. build.py defines the capitalised names.
; On Windows the usual 32-bit installer will do; Wine may have no 32-bit half.
!ifndef NSIS_WIN32_MAKENSIS
  Target amd64-unicode
!endif
Unicode true
RequestExecutionLevel user
ManifestDPIAware true
SetCompressor /SOLID lzma
Name "BENKAR ${VERSION}"
OutFile "${OUTPUT}"
InstallDir "$LOCALAPPDATA\Programs\BENKAR"

!define ENTRY "Software\Microsoft\Windows\CurrentVersion\Uninstall\BENKAR"
!define CLASSES "Software\Classes"
InstallDirRegKey HKCU "${ENTRY}" InstallLocation

!include MUI2.nsh
!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_FINISHPAGE_RUN "$INSTDIR\benkarw.exe"
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English
!insertmacro MUI_LANGUAGE Greek

Section
  ; An earlier version's libraries must not linger among the new ones.
  ReadRegStr $0 HKCU "${ENTRY}" InstallLocation
  IfFileExists "$0\uninstall-benkar.exe" 0 +3
    ExecWait '"$0\uninstall-benkar.exe" /S _?=$0'
    Delete "$0\uninstall-benkar.exe"

  SetOutPath "$INSTDIR"
  File /r "${BUNDLE}\*"
  WriteUninstaller "$INSTDIR\uninstall-benkar.exe"

  SetOutPath "$DOCUMENTS" ; where the shortcuts start
  CreateShortcut "$SMPROGRAMS\BENKAR.lnk" "$INSTDIR\benkarw.exe"
  CreateShortcut "$SMPROGRAMS\BENKAR command line.lnk" "$SYSDIR\cmd.exe" '/k set "PATH=$INSTDIR;%PATH%"' "$INSTDIR\benkar.exe"

  WriteRegStr HKCU "${CLASSES}\.benkar" "" "BENKAR.Project"
  WriteRegStr HKCU "${CLASSES}\BENKAR.Project" "" "BENKAR project"
  WriteRegStr HKCU "${CLASSES}\BENKAR.Project\DefaultIcon" "" "$INSTDIR\benkarw.exe,0"
  WriteRegStr HKCU "${CLASSES}\BENKAR.Project\shell\open\command" "" '"$INSTDIR\benkarw.exe" "%1"'
  WriteRegStr HKCU "${ENTRY}" DisplayName "BENKAR"
  WriteRegStr HKCU "${ENTRY}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${ENTRY}" DisplayIcon "$INSTDIR\benkarw.exe"
  WriteRegStr HKCU "${ENTRY}" InstallLocation "$INSTDIR"
  WriteRegStr HKCU "${ENTRY}" UninstallString '"$INSTDIR\uninstall-benkar.exe"'
  WriteRegDWORD HKCU "${ENTRY}" NoModify 1
  WriteRegDWORD HKCU "${ENTRY}" NoRepair 1
  System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)" ; the file associations have changed
SectionEnd

Section Uninstall
  ; File by file, and folders only if empty, so that nothing of the user's goes with them.
  !include "${REMOVALS}"
  Delete "$INSTDIR\uninstall-benkar.exe"
  RMDir "$INSTDIR"
  Delete "$SMPROGRAMS\BENKAR.lnk"
  Delete "$SMPROGRAMS\BENKAR command line.lnk"
  ReadRegStr $0 HKCU "${CLASSES}\.benkar" ""
  StrCmp $0 "BENKAR.Project" 0 +2
    DeleteRegKey HKCU "${CLASSES}\.benkar"
  DeleteRegKey HKCU "${CLASSES}\BENKAR.Project"
  DeleteRegKey HKCU "${ENTRY}"
SectionEnd
