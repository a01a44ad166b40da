# Drives a persistent PowerShell. Each line of stdin is an order in JSON, and stdout takes the reports.
# Commands run in a second runspace, where they can be stopped and cannot see these variables.
$ErrorActionPreference = 'Stop'
$PSStyle.OutputRendering = 'PlainText'
$utf8 = [Text.UTF8Encoding]::new($false)
[Console]::OutputEncoding = $utf8

# .NET cannot redirect its own streams, and Add-Type would take a second to compile this.
$system = [Reflection.Emit.AssemblyBuilder]::DefineDynamicAssembly('rtk', 'Run').
    DefineDynamicModule('rtk').DefineType('Calls', 'Public')
function Import-Call([string] $library, [string] $name, [type[]] $parameters) {
    $system.DefinePInvokeMethod($name, $library, 'Public, Static, PinvokeImpl', 'Standard', [int], $parameters,
        'Winapi', 'Ansi').SetImplementationFlags('PreserveSig')
}

function Get-Handle([IntPtr] $number, [bool] $isOwned) {
    [Microsoft.Win32.SafeHandles.SafeFileHandle]::new($number, $isOwned)
}

if ($IsWindows) {
    Import-Call kernel32 SetStdHandle int, IntPtr
    Import-Call kernel32 SetHandleInformation IntPtr, int, int
    $nowhere = '\\.\NUL'
    # The hidden console would have errors coloured.
    $env:__SuppressAnsiEscapeSequences = 1
    # Gives the handle that the stream has from now on. The tools must inherit it.
    function Set-Stream([int] $number, $file) {
        $null = $system::SetHandleInformation($file.DangerousGetHandle(), 1, 1)
        $null = $system::SetStdHandle(-10 - $number, $file.DangerousGetHandle())
        $file
    }
} else {
    Import-Call libc dup2 int, int
    $nowhere = '/dev/null'
    function Set-Stream([int] $number, $file) {
        $null = $system::dup2($file.DangerousGetHandle().ToInt32(), $number)
        Get-Handle $number $false
    }
}
$system = $system.CreateType()

# An address is a path, or the number of a handle that rtk has put into this process.
function Open-Address([string] $address, [IO.FileAccess] $access = 'Write') {
    if ($address -match '^\d+$') { return Get-Handle ([long] $address) $true }
    [IO.File]::OpenHandle($address, 'Open', $access, 'ReadWrite')
}

function New-Writer([IO.Stream] $stream, [Text.Encoding] $encoding = $utf8) {
    $writer = [IO.StreamWriter]::new($stream, $encoding)
    $writer.AutoFlush = $true
    $writer
}

function Open-Writer($file, [Text.Encoding] $encoding = $utf8) {
    New-Writer ([IO.FileStream]::new($file, 'Write', 0)) $encoding
}

# The console's own writers would not follow a redirection, so they are replaced too.
$outputs = [Collections.Generic.List[IDisposable]]::new()
function Set-Output([string] $out, [string] $err) {
    $outFile = Open-Address $out
    $errFile = $err -eq $out ? $outFile : (Open-Address $err)
    [Console]::SetOut((Open-Writer (Set-Stream 1 $outFile) ([Console]::OutputEncoding)))
    [Console]::SetError((Open-Writer (Set-Stream 2 $errFile) ([Console]::OutputEncoding)))
    foreach ($earlier in $outputs) { $earlier.Dispose() }
    $outputs.Clear()
    $outputs.Add($outFile)
    $outputs.Add($errFile)
}

function Write-Report([IO.TextWriter] $writer, [string] $token, [int] $status) {
    $exports = foreach ($entry in [Environment]::GetEnvironmentVariables().GetEnumerator()) {
        if ($entry.Key -cmatch '^\w+$') {
            $name = $IsWindows -and $entry.Key -eq 'PATH' ? 'PATH' : $entry.Key
            "export $name='$($entry.Value.Replace("'", "'\''"))'"
        }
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
$noInput = Set-Stream 0 (Open-Address $nowhere Read)
Set-Output $nowhere $nowhere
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
        # PowerShell and its tools share a pipe, so it writes, and reads what it captures, as they write.
        if ($order.encoding -ne $encoding) {
            $encoding = $order.encoding
            try { [Console]::OutputEncoding = $encoding ? [Text.Encoding]::GetEncoding($encoding) : $utf8 } catch {}
        }
        Set-Output $order.out $order.err
        $status = Invoke-Order $order
        Set-Output $nowhere $nowhere
    }
    if ($null -eq $status) {
        Write-Report (Open-Writer (Open-Address $parting)) parting 0
        break
    }
    Write-Report $reports $order.token $status
}
