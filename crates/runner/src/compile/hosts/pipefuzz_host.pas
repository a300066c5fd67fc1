{ Loaded before a Pascal program's own units, it forks once for each case. exec/supervisor/host.rs has the protocol. }
unit pipefuzz_host;

interface

implementation

uses BaseUnix, Syscall;

const
  Commands = 198;
  Reports = 199;

procedure Serve;
var
  Report: array[0..4] of Int64 = (0, 0, 0, 0, 0);
  { Two times in seconds and microseconds, and then the peak memory. }
  Usage: array[0..17] of clong;
  Command: Int64;
  Child: TPid;
  Status: cint;
begin
  FpWrite(Reports, PChar(@Report), SizeOf(Report));
  while FpRead(Commands, PChar(@Command), SizeOf(Command)) = SizeOf(Command) do
  begin
    Child := FpFork;
    if Child = 0 then
    begin
      FpClose(Commands);
      FpClose(Reports);
      Exit;
    end;
    if (Child < 0) or (Do_SysCall(syscall_nr_wait4, Child, TSysParam(@Status), 0, TSysParam(@Usage)) <> Child) then Break;
    Report[0] := Status;
    Report[1] := (Usage[0] + Usage[2]) * 1000000000 + (Usage[1] + Usage[3]) * 1000;
    Report[2] := Usage[4];
    Report[3] := Ord(FpWaitPid(-1, nil, WNOHANG) <> -1);
    FpWrite(Reports, PChar(@Report), SizeOf(Report));
  end;
  FpExit(0);
end;

initialization
  Serve;
end.
