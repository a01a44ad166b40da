# Drives a persistent PowerShell. Each line of stdin is an order in JSON, and stdout takes the reports.
# Commands run in a second runspace, where they can be stopped and cannot see these variables.
$ErrorActionPreference = 'Stop'
$PSStyle.OutputRendering = 'PlainText'
$utf8 = [Text.UTF8Encoding]::new($false)
[Console]::OutputEncoding = $utf8

# .NET cannot redirect its own descriptors, and Add-Type would take a second to compile this.
$libc = [Reflection.Emit.AssemblyBuilder]::DefineDynamicAssembly('rtk', 'Run').
    DefineDynamicModule('rtk').DefineType('Libc', 'Public')
$libc.DefinePInvokeMethod('dup2', 'libc', 'Public, Static, PinvokeImpl', 'Standard', [int], @([int], [int]),
    'Cdecl', 'Ansi').SetImplementationFlags('PreserveSig')
$libc = $libc.CreateType()

function Set-Descriptor([int] $number, [string] $path, [IO.FileAccess] $access) {
    $file = [IO.File]::OpenHandle($path, 'Open', $access, 'ReadWrite')
    $null = $libc::dup2($file.DangerousGetHandle().ToInt32(), $number)
    $file.Dispose()
}

function New-Writer([IO.Stream] $stream) {
    $writer = [IO.StreamWriter]::new($stream, $utf8)
    $writer.AutoFlush = $true
    $writer
}

function Set-Output([string] $out, [string] $err) {
    Set-Descriptor 1 $out Write
    Set-Descriptor 2 $err Write
}

# The console's own writers hold a copy of the descriptor, and would not follow a redirection.
function Open-Descriptor([int] $number) {
    New-Writer ([IO.FileStream]::new([Microsoft.Win32.SafeHandles.SafeFileHandle]::new($number, $false), 'Write', 0))
}

function Write-Report([IO.TextWriter] $writer, [string] $token, [int] $status) {
    $exports = foreach ($entry in [Environment]::GetEnvironmentVariables().GetEnumerator()) {
        if ($entry.Key -cmatch '^\w+$') { "export $($entry.Key)='$($entry.Value.Replace("'", "'\''"))'" }
    }
    $folder = $shell.Path.CurrentFileSystemLocation.ProviderPath
    $writer.Write("`0$token`0$status`0$folder`0$($exports -join "`n")`0")
}

# Returns the status. It is $null after `exit`.
function Invoke-Order($order) {
    $text = $order.text ?? [IO.File]::ReadAllText($order.script, $utf8)
    $faults = $null
    $tree = [Management.Automation.Language.Parser]::ParseInput($text, [ref] $null, [ref] $faults)
    if ($faults) {
        [Console]::Error.WriteLine("ParserError: $([Management.Automation.ParseException]::new($faults).Message)")
        return 1
    }
    # `$?` only tells of the last statement from inside the script.
    if ($tree.EndBlock.Unnamed) { $text += "`n`n`$__rtk.ok = `$?" }
    $state = @{ script = [scriptblock]::Create($text); ok = $true; returned = $false; watch = $null }
    $shell.SetVariable('__rtk', $state)
    $earlierCode, $earlierError = $shell.GetVariable('LASTEXITCODE'), $shell.GetVariable('Error')[0]
    # Only a cmdlet can see that its pipeline is stopping.
    $pipeline = [PowerShell]::Create($runspace).AddScript('[CmdletBinding()] param() $__rtk.watch = $PSCmdlet', $true)
    # The loop catches a stray `break`, as in a ForEach-Object block, which would pass for `exit`.
    $null = $pipeline.AddScript('do { . $__rtk.script } while ($false); $__rtk.returned = $true')
    $pipeline.Commands.Commands[1].MergeMyResults('Error', 'Output')
    $running = $pipeline.AddCommand('Out-Default').BeginInvoke()
    # The only order that comes while a command runs is to stop it.
    if ([Threading.WaitHandle]::WaitAny(@($running.AsyncWaitHandle, ([IAsyncResult] $next).AsyncWaitHandle))) {
        $stopped = $pipeline.BeginStop($null, $null).AsyncWaitHandle
        # Until then, the script would take the end of its program as the cue for the next.
        while (-not $state.watch.Stopping -and -not $stopped.WaitOne(5)) {}
        $reports.Write("`0ready`0")
        $null = $stopped.WaitOne()
        return 130
    }
    try {
        $null = $pipeline.EndInvoke($running)
    } catch {
        $cause = $_.Exception.InnerException
        $record = if ($cause -is [Management.Automation.IContainsErrorRecord]) { $cause.ErrorRecord } else { $_ }
        [Console]::Error.WriteLine(($record | Out-String).Trim())
        return 1
    } finally {
        $pipeline.Dispose()
    }
    if (-not $state.returned) { return $null }
    if ($state.ok) { return 0 }
    $code = $shell.GetVariable('LASTEXITCODE')
    # A cmdlet that fails leaves an earlier program's code in place.
    $isStale = $code -eq $earlierCode -and $shell.GetVariable('Error')[0] -ne $earlierError
    if ($code -and -not $isStale) { $code } else { 1 }
}

$orders = [IO.StreamReader]::new([Console]::OpenStandardInput(), $utf8)
$reports = New-Writer ([Console]::OpenStandardOutput())
$null = $libc::dup2(1, 2)
[Console]::SetOut((Open-Descriptor 1))
[Console]::SetError((Open-Descriptor 2))
Set-Descriptor 0 /dev/null Read
Set-Output /dev/null /dev/null
$runspace = [RunspaceFactory]::CreateRunspace($Host)
$runspace.Open()
$shell = $runspace.SessionStateProxy
$shell.SetVariable('ProgressPreference', 'SilentlyContinue')

$next = $orders.ReadLineAsync()
while ($null -ne ($line = $next.Result)) {
    $next = $orders.ReadLineAsync()
    $order = ConvertFrom-Json $line -AsHashtable
    $status = 0
    if ($order.parting) { $parting = $order.parting }
    if ($order.folder) {
        # The report shows whether it worked.
        try { $null = $shell.Path.SetLocation([WildcardPattern]::Escape($order.folder)) } catch { $status = 1 }
    }
    if ($order.out) {
        foreach ($pair in $order.variables) {
            [Environment]::SetEnvironmentVariable($pair[0], $pair[1] ?? [NullString]::Value)
        }
        Set-Output $order.out $order.err
        $status = Invoke-Order $order
        Set-Output /dev/null /dev/null
    }
    if ($null -eq $status) {
        Write-Report (New-Writer ([IO.File]::Open($parting, 'Open', 'Write', 'ReadWrite'))) parting 0
        break
    }
    Write-Report $reports $order.token $status
}
